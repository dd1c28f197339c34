import java.util.Scanner;

public class Mean {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int n = input.nextInt();
        double sum = 0;
        while (input.hasNextInt()) sum += input.nextInt();
        System.out.println("MEAN " + sum / n);
    }
}
